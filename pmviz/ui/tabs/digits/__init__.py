"""The Digits tab."""

from pmviz.ui.tabs.digits.view import DigitsView

VIEW = DigitsView
