import sys

from deskhand.cli.main import main

sys.exit(main())
