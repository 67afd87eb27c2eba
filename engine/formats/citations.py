"""The works that a methods paragraph cites: how each is named in the text, and its reference."""

from typing import NamedTuple


class Work(NamedTuple):
    short: str
    full: str


PAPER = Work(
    "Levy et al. 2015",
    "Levy, O., Goldberg, Y. and Dagan, I. (2015). Improving distributional similarity with lessons "
    "learned from word embeddings. TACL 3, 211-225.",
)
ANALOGY_RULES = Work(
    "Levy and Goldberg 2014",
    "Levy, O. and Goldberg, Y. (2014). Linguistic regularities in sparse and explicit word "
    "representations. CoNLL.",
)
NORMALISED_PMI = Work(
    "Bouma 2009",
    "Bouma, G. (2009). Normalized (pointwise) mutual information in collocation extraction. GSCL.",
)
_ESTIMATION = Work(
    "Mikolov et al. 2013a",
    "Mikolov, T., Chen, K., Corrado, G. and Dean, J. (2013a). Efficient estimation of word "
    "representations in vector space. arXiv:1301.3781.",
)
_PMI = Work(
    "Church and Hanks 1990",
    "Church, K. W. and Hanks, P. (1990). Word association norms, mutual information, and "
    "lexicography. Computational Linguistics 16(1), 22-29.",
)

OF_METHODS = {
    "ppmi": _PMI,
    "svd": _PMI,
    "sgns": Work(
        "Mikolov et al. 2013b",
        "Mikolov, T., Sutskever, I., Chen, K., Corrado, G. and Dean, J. (2013b). Distributed "
        "representations of words and phrases and their compositionality. NIPS.",
    ),
    "glove": Work(
        "Pennington et al. 2014",
        "Pennington, J., Socher, R. and Manning, C. D. (2014). GloVe: global vectors for word "
        "representation. EMNLP.",
    ),
    "cbow": _ESTIMATION,
}

OF_TEST_SETS = {
    "ws353": Work(
        "Finkelstein et al. 2002",
        "Finkelstein, L. et al. (2002). Placing search in context: the concept revisited. ACM "
        "Transactions on Information Systems 20(1), 116-131.",
    ),
    **dict.fromkeys(
        ("ws353_sim", "ws353_rel"),
        Work(
            "Agirre et al. 2009",
            "Agirre, E. et al. (2009). A study on similarity and relatedness using distributional "
            "and WordNet-based approaches. NAACL.",
        ),
    ),
    "men": Work(
        "Bruni et al. 2012",
        "Bruni, E., Boleda, G., Baroni, M. and Tran, N. K. (2012). Distributional semantics in "
        "technicolor. ACL.",
    ),
    "mturk": Work(
        "Radinsky et al. 2011",
        "Radinsky, K., Agichtein, E., Gabrilovich, E. and Markovitch, S. (2011). A word at a time: "
        "computing word relatedness using temporal semantic analysis. WWW.",
    ),
    "rare_words": Work(
        "Luong et al. 2013",
        "Luong, M.-T., Socher, R. and Manning, C. D. (2013). Better word representations with "
        "recursive neural networks for morphology. CoNLL.",
    ),
    "simlex": Work(
        "Hill et al. 2014",
        "Hill, F., Reichart, R. and Korhonen, A. (2014). SimLex-999: evaluating semantic models "
        "with (genuine) similarity estimation. arXiv:1408.3456.",
    ),
    "google": _ESTIMATION,
    "msr": Work(
        "Mikolov et al. 2013c",
        "Mikolov, T., Yih, W. and Zweig, G. (2013c). Linguistic regularities in continuous space "
        "word representations. NAACL.",
    ),
}
