"""The mistakes that marking can name."""

from enum import Enum

from pmviz.i18n import Text


class Slip(Enum):
    """Each value ends the sentence "You get this if …"."""

    TRANSPOSED = Text("A is read the wrong way round: a row is “from”, a column is “to”")
    NO_EMISSION = Text("the emission probability is left out")
    WRONG_SYMBOL = Text("the emission is looked up for the wrong observation")
    WRONG_STATE = Text("the emission is taken from the state at the other end of the arrow")
    NO_TRANSITION = Text("the transition probabilities are left out")
    NO_START = Text("the start probability π is left out")
    NO_END = Text("the end probabilities are left out")
    SUM_FOR_MAX = Text("the ways are added up, where Viterbi keeps only the best")
    MAX_FOR_SUM = Text("only the best way is kept, where all of them should be added up")
    COLUMN_BEST = Text("you take the largest δ of the column instead of following the pointers")
    WRONG_POINTER = Text("the pointer is read one column too early")
    SCALED = Text("the column is scaled to add up to 1, where the raw values are asked for")
    NO_BETA = Text("β is left out, so that the later observations do not count")
    LAST_TIME = Text("the sum below the line includes the last time, from which no move is made")
    NOT_LAST_TIME = Text("the sum below the line leaves out the last time")

    NOT_NORMALISED = Text("the result is not normalised: the division by the total is missing")
    NO_PRIOR = Text("the prior is forgotten")
    NO_WEIGHT = Text("the mixing weights π are forgotten")
    CLUES_ADDED = Text("the likelihoods of the clues are added instead of multiplied")
    LOSS_TRANSPOSED = Text("the losses are read by column: a row belongs to one action")
    JOINT_FOR_POSTERIOR = Text("the losses are weighed by likelihood × prior, not by the posterior")
    NO_LOSS = Text("the losses are ignored, and the likeliest class is chosen")
    LARGEST = Text("you take the largest instead of the smallest")

    NO_CONSTANT = Text("the factor in front of the exponential is left out")
    NO_HALF = Text("the ½ in the exponent is left out")
    SIGMA = Text("the standard deviation σ stands where the variance σ² belongs")
    SQUARED_TWICE = Text("the variance σ² is squared once more")
    WEIGHT_INCLUDED = Text("the density is already multiplied by its weight π")
    HARD = Text("each point counts wholly for its likeliest component, as in K-means")
    ALL_POINTS = Text("you divide by the number of all the points")
    OLD_MEAN = Text("the old means are used instead of the new ones")
    ONE_LESS = Text("you divide by one less than the count")
    NOT_SQUARED = Text("you give σ, where the variance σ² is asked for")

    ROOT = Text("the square root is taken, where the square is asked for")
    NO_ROOT = Text("the square root is left out")
    MANHATTAN = Text("the differences are added without squaring, as for the Manhattan distance")
    EUCLIDEAN = Text("the Euclidean distance is used instead of the chosen one")
    CENTRE_COUNTED = Text("the old centre is counted as one of the points")
    AVERAGED = Text("the sum is divided by the number of points")
    EVERYONE_VOTES = Text("all the points vote, not only the k nearest")
    UNWEIGHTED = Text("every vote counts 1 instead of 1/d")
    BY_DISTANCE = Text("the votes are weighted by d instead of 1/d")
    NEAREST_DECIDES = Text("the nearest point decides alone")

    LOGARITHM = Text("you give the logarithm instead of the number itself")
    NO_LOGARITHM = Text("you give the number itself, where its natural logarithm is asked for")
    OTHER_BASE = Text("the logarithm is not the natural one")
    DECIMAL_POINT = Text("the decimal point slips")
    ROUNDED_AWAY = Text("you round so hard that no digit is left")
