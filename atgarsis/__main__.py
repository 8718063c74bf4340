from atgarsis.cli import main
from atgarsis.processes.signals import stop_with_supervisor

stop_with_supervisor()
main()
