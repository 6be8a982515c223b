"""Check my work: the answer sheet that a stage shows in place of its picture."""
