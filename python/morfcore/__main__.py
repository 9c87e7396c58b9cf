from morfcore.cli import main

raise SystemExit(main())
