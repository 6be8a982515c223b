"""What the MFCC and Digits tabs share: the microphone, and pictures of sound."""
