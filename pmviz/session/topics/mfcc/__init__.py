"""From a sound to its MFCCs, one stage a step."""

from pmviz.session.topics.mfcc.run import MfccRun
from pmviz.session.topics.mfcc.scene import MfccScene

SCENE, RUN = MfccScene, MfccRun
