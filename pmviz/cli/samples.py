"""pmviz samples"""

from argparse import Namespace

from pmviz.session.samples import samples


def run(arguments: Namespace) -> int:
    width = max(map(len, samples()))
    for sample in samples().values():
        print(f"{sample.name:{width}}  {sample.kind:8}{sample.title}")
    return 0
