from atgarsis.cli import main

main()
