from iternlu.cli import main

main()
