"""One scene type and one run for each kind of scene, in a module or package named after it."""
