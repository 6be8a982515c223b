import sys

from pmviz.cli import main

sys.exit(main())
