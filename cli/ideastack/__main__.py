from ideastack.command import main

main()
