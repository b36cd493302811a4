"""The figures in the paper's text, on the confidential Swiss records of 2014 to 2019."""

SIZES = {
    "cattle": {"holdings": 36_904, "at_risk": 1_437, "columns": 297},
    "pigs": {"holdings": 2_432, "at_risk": 110, "columns": 179},
}
# Means under the compromise rule, by species, classifier and metric.
MEANS = {
    ("cattle", "forest", "sensitivity"): 0.812,
    ("cattle", "forest", "precision"): 0.115,
    ("cattle", "forest", "accuracy"): 0.741,
    ("pigs", "forest", "sensitivity"): 0.795,
    ("pigs", "forest", "precision"): 0.180,
    ("pigs", "forest", "accuracy"): 0.731,
    ("pigs", "svm", "sensitivity"): 0.620,
    ("pigs", "svm", "accuracy"): 0.906,
}
REMARKS = {
    "cattle": {
        "confusion": "a median sensitivity of 81.7%, with quartiles of 78% and 85%",
        "targets": "a best F1 of 32%, at 25% precision and 40% sensitivity",
        "importance": "24% for programmes, 10.2% for head counts, 7.2% for ages, 5.2% for deaths, "
        "3.3% for departure delays, 3.3% for breeds and 3.0% for stillbirths",
    },
    "pigs": {
        "importance": "37% for programmes, 15.8% for transport times, 10.3% for reporting delays, "
        "8.4% for other species and 4.1% for pig flows",
    },
}
