/* Classifiers for collar firmware, written by farmrisk. C99, no library calls.
 *
 * Both take the median of each axis, in g, and return an index into {{ target }}_classes.
 * Trained at {{ rate }} Hz; mount the sensor as it was mounted in training.
 */

const char *const {{ target }}_classes[{{ classes | length }}] = {
{% for name in classes %}
    "{{ name }}",
{% endfor %}
};
{% if thresholds %}

/* Medians over 1 s. The class whose intervals are nearest. */
int {{ target }}_thresholds(float x, float y, float z)
{
    static const struct { int label; double low[3], high[3], weight[3]; } rules[] = {
{% for rule in thresholds %}
        {{ rule }},
{% endfor %}
    };
    const double value[3] = {x, y, z};
    double nearest = 0;
    int best = 0;
    for (int rule = 0; rule < {{ thresholds | length }}; rule++) {
        double distance = 0;
        for (int axis = 0; axis < 3; axis++) {
            double below = rules[rule].low[axis] - value[axis];
            double above = value[axis] - rules[rule].high[axis];
            double outside = below > 0 ? below : above > 0 ? above : 0;
            distance += outside * outside * rules[rule].weight[axis];
        }
        if (rule == 0 || distance < nearest) {
            nearest = distance;
            best = rule;
        }
    }
    return rules[best].label;
}
{% endif %}
{% if tree %}

/* Medians over 5 s. At most 10 comparisons; a leaf is its own child. */
int {{ target }}_tree(float x, float y, float z)
{
    static const struct {
        float threshold;
        unsigned short child[2];
        unsigned char axis, label;
    } nodes[] = {
{% for node in tree %}
        {{ node }},
{% endfor %}
    };
    const float value[3] = {x, y, z};
    unsigned node = 0;
    while (nodes[node].child[0] != node)
        node = nodes[node].child[value[nodes[node].axis] > nodes[node].threshold];
    return nodes[node].label;
}
{% endif %}
