"""The spoken-digit recogniser: MFCCs, one HMM a word, Viterbi. Import from the modules named.

Sounds (sound.py; files are read by pmviz.io.sound)
    Sound(samples, rate)    .seconds .between(start, end) .at_rate(RATE)

The stages (mfcc.py, features.py)
    stages = mfcc(sound, Settings(...))     every intermediate; each stage is also a function
    lifter(stages.power[t], cutoff)         the cepstrum, as vocal tract and excitation
    features = extract(word, language)      the recogniser's own: .mfcc (with SETTINGS), .pitch
        Its extra stages are `cleaned`, `floored`, `normalised` and, in Mandarin, the pitch.
        The HMMs then see features.vectors @ voice.transform.

Recognising (recognition.py; a Voice comes from pmviz.io.voice_file)
    words = recognise(voice, sound)         a Heard for each word; digit_string(words) is "407"
    listener = Listener(voice, rate)        .push(block) and .flush() give the finished words;
                                            .endpointer.speaking; .voice may be replaced
    Endpointer(rate), find_words(sound)     (endpoint.py) the same words as bare Utterances,
    recognise_word(voice, utterance)        for recording takes or recognising in another thread
    heard   .digit (None if refused) .refusal (its .value is the Text) .scores (10,) .ranking
            .span .times .utterance .features .observations .filler
    match = heard.matches[digit]            .name .hmm .score .path .frame_scores .viterbi
        States 0 and N + 1 are silence. match.viterbi.scores holds the log emission scores.
        np.cumsum(winner.frame_scores - runner_up.frame_scores) shows where two digits part.

Learning (takes.py, adaptation.py, training.py, building.py)
    take = Take(utterance.sound, "7")       cut_word(sound) finds the word in a recording
    adapt(bundled, takes)                   from one corrected mistake upwards
    for iteration in train(takes, language, Recipe(Topology.SKIPS, states=6, mixtures=2)): ...
        .number .voice .log_likelihood .paths .last; one take of each digit is enough
    confusion(voice, takes)                 (10, 11) counts; the last column is refusals
    build(recordings, language, progress)   the full recipe of the bundled voices

Sample clips are samples/clips/{en-allison,zh-gcin3,zh-gcin5}-WORD.*; gcin3 is a training voice.
"""
