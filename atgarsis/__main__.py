from atgarsis.cli import main
from atgarsis.processes.parent_watch import follow_parent

follow_parent()
main()
