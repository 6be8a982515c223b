"""The MFCC tab."""

from pmviz.ui.tabs.mfcc.view import MfccView

VIEW = MfccView
