# Built from the repository's root: docker build -f deploy/Dockerfile -t atgarsis .
FROM python:3.11-slim-trixie

# For backups. It must be at least as new as the server in compose.yaml.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client-17 \
    && rm -rf /var/lib/apt/lists/*

# PyPI's build of torch would bring gigabytes of CUDA.
RUN pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu torch==2.13.0

COPY . /tmp/source
RUN pip install --no-cache-dir /tmp/source \
    && rm -r /tmp/source \
    && useradd --uid 10001 --user-group --create-home atgarsis \
    && install -d -m 700 -o atgarsis -g atgarsis /data /models

USER 10001:10001
WORKDIR /data
ENV ATGARSIS_HOME=/data HF_HOME=/models PYTHONUNBUFFERED=1
VOLUME ["/data", "/models"]
EXPOSE 8501
ENTRYPOINT ["atgarsis"]
CMD ["worker"]
