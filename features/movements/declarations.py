"""The features that both kinds of movement give."""

from functools import partial

from features.declaration import MOVEMENTS, Feature

_delay = partial(Feature, group="notification_delay", table=MOVEMENTS, needs=("notified_on",))
_derived = partial(_delay, derives_from=("notification_delay",))

FEATURES = (
    Feature("dynamics_{series}", "category", "Pattern over the year: {series}", "dynamics", MOVEMENTS),
    _delay("{event}_delay_p{percentile}", "days", "Days to notify: {event}, {percentile}"),
    _delay("late_share", "share", "Notifications made after the deadline"),
    _derived("late_share_shrunk", "share", "Notifications made after the deadline, adjusted for herd size", group="shrunk_rates"),
    _derived("late_share_change", "share", "Late notifications, last year minus earlier years", group="trends"),
)
