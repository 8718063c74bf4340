from atgarsis.cli import main
from atgarsis.lifeline import follow_parent

follow_parent()
main()
