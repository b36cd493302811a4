from models.evaluation.audit import Errors, GroupAudit
from models.evaluation.fairness import over_listed
from models.evaluation.metrics import Estimate


def group(listed, risk, found):
    def about(value):
        return Estimate(value, 0.8 * value, 1.2 * value)

    return GroupAudit(100, about(listed), Errors(risk, Estimate(), Estimate(), about(found)))


def test_a_group_is_favoured_only_where_its_violations_do_not_explain_it():
    groups = {
        "rightly": group(0.2, 0.08, 0.08),
        "overstated": group(0.2, 0.09, 0.06),
        "by a rule": group(0.2, float("nan"), 0.02),
        "seldom listed": group(0.02, 0.09, 0.04),
    }
    judged = over_listed(groups | {"tiny": None})
    assert judged.pop("tiny") is None
    assert [times.clearly_more for times in judged.values()] == [False, True, True, False]
