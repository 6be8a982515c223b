"""The HMM tab. `scene.py` lists the keys."""

from pmviz.session.topics.hmm.scene import HmmScene, model_keys

__all__ = ["SCENE", "HmmScene", "model_keys"]

SCENE = HmmScene
