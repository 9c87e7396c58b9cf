from morfcore.cli.process import main

raise SystemExit(main())
