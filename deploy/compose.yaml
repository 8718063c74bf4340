# Copy example.env to .env, fill it in, and run `docker compose up -d --build`. See docs/operator/install.md.
name: atgarsis

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 5m, max-file: "5"}

x-atgarsis: &atgarsis
  <<: *service
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  cap_drop: [ALL]
  stop_grace_period: 30s
  env_file: .env
  environment:
    ATGARSIS_DATABASE_URL: postgresql://atgarsis@database/atgarsis
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    ATGARSIS_ADDRESS: 0.0.0.0
    ATGARSIS_PORT: "8501"
    ATGARSIS_PUBLIC_URL: https://${DOMAIN:?set it in deploy/.env}
    ATGARSIS_BACKUP_FOLDER: /data/backups
  volumes: ["data:/data", "models:/models"]
  depends_on:
    database: {condition: service_healthy}

services:
  database:
    <<: *service
    image: postgres:17
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    shm_size: 512mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: atgarsis
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [storage]
    healthcheck:
      # Over TCP: while the image sets itself up, a temporary server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=atgarsis]
      interval: 5s
      start_period: 2m

  worker:
    <<: *atgarsis
    command: [worker]
    networks: [storage]
    healthcheck:
      test: [CMD, atgarsis, status, --only, worker, --strict]
      interval: 1m
      start_period: 1m

  dashboard:
    <<: *atgarsis
    command: [dashboard]
    networks: [storage, web]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
      interval: 15s
      start_period: 1m

  proxy:
    <<: *service
    image: caddy:2-alpine
    environment:
      DOMAIN: ${DOMAIN:?set it in deploy/.env}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [web]
    depends_on:
      dashboard: {condition: service_healthy}
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 30s

networks:
  storage:
  web:

volumes:
  database:
  data:
  models:
  certificates:
