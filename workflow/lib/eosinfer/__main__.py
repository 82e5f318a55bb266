from eosinfer.cli.main import main

main()
