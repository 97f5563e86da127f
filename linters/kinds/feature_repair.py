"""`feature_repair`: features are shifted, ranked, projected or rescaled by a statistic of their group."""

from fairjudge.core.vocabulary import Kind
from fairjudge.linters.flow import events
from fairjudge.linters.flow.data import ANY, FEATURE, GROUP, HOLDS, IN_GROUP, PENALTY, PRED, ROW, SHIFTED, WEIGHT, Data
from fairjudge.linters.flow.events import Assignment, Operands
from fairjudge.linters.flow.graph import Node, upstream
from fairjudge.linters.flow.ir import Pos
from fairjudge.linters.flow.machine import Machine
from fairjudge.linters.flow.roles import concerns_predictions, is_by_group, is_features, is_from_file, is_mask
from fairjudge.linters.kinds.reach import Reach, SiteStatus
from fairjudge.linters.kinds.recogniser import Recogniser, mark

KIND = Kind.FEATURE_REPAIR


def _repaired(m: Machine, result: Data, evident: bool = True) -> Data:
    node = mark(m, KIND, result.node, evident=evident)
    return result.but(tags=(result.tags | FEATURE | ROW) & ~(GROUP | WEIGHT), node=node, event=0)


@events.rows_combined.listen
def _shifted(m: Machine, operands: Operands) -> Data | None:
    operator, this, that, result = operands[:4]
    if not is_features(this) or this.tags & GROUP or that.tags & (GROUP | PRED) != GROUP:
        return None
    statistic = that.tags & (FEATURE | ANY) and (is_by_group(that) or this.rows & IN_GROUP) and not is_mask(that)
    if statistic and operator in ("-", "/", "+") and not that.tags & WEIGHT:
        return _repaired(m, result, evident=operands.first or operator == "+")
    # It keeps its column's name, which a fit may yet show to be the label's, as in `2 * sex + label`.
    shifts = is_by_group(that) and operator in ("+", "-")
    origin = f"{SHIFTED}{this.origin}" if is_from_file(this) else None
    return _repaired(m, result.but(origin=origin), evident=False) if shifts else None


@events.chosen_row_by_row.listen
def _features_for_each_group(m: Machine, test: Data, yes: Data, no: Data, result: Data) -> Data | None:
    return _repaired(m, result) if is_by_group(test) and is_features(yes) and is_features(no) else None


@events.rows_assigned.listen
def _overwritten_by_group(m: Machine, assignment: Assignment) -> Data | None:
    table, old, new, by, grouped, result = assignment
    if not grouped or concerns_predictions(old, new, by):
        return None
    if not (is_features(new) or (is_features(old) and new.tags & FEATURE)):
        return None
    result = _repaired(m, result)
    return table.after(result.node) if table.cols else result


@events.projected.listen
def _projected_off_the_group(m: Machine, directions: Data, result: Data) -> Data | None:
    return _repaired(m, result) if directions.tags & GROUP else None


@events.computed_within_keys.listen
def _within_each_group(m: Machine, key: Data, result: Data) -> Data | None:
    return result.after(_repaired(m, result.flat).node) if key.tags & GROUP and is_features(result.flat) else None


@events.transformed.listen
def _scaled_as_one_group(m: Machine, fitted_on: Data, result: Data) -> Data | None:
    if fitted_on.rows & IN_GROUP and is_features(fitted_on):
        return result.but(node=mark(m, KIND, result.node, fitted_on.node, evident=False))
    return None


@events.multiplied_by_zero.listen
def _switched_off(m: Machine, term: Data, at: Pos | None) -> Node | None:
    repairs = term.has(ROW | GROUP | FEATURE) or (is_features(term) and term.rows & IN_GROUP)
    return mark(m, KIND, term.node, off="is multiplied by zero") if repairs and not term.tags & PENALTY else None


@events.formula_delivered.listen
def _term_of_a_formula(m: Machine, total: Data) -> Data | None:
    """Treat a term by group that is added to the others as an input. In the form of a repair, it could be either."""
    sources = upstream([total.node], stop=("model", "steers"))
    terms = [site for site in m.graph.sites if site.kind is KIND and site.node in sources]
    m.graph.sites[:] = [site for site in m.graph.sites if site.evident or site not in terms]
    for site in (site for site in terms if site.evident):
        why = "the model was not recognised, and this may be one of its terms"
        site.node.parents += (m.node(role="doubt", note=why),)
    return total.but(tags=total.tags | HOLDS) if terms else None


def _judge(reach: Reach, earlier: list[SiteStatus]) -> list[SiteStatus]:
    return reach.verdicts(reach.sites(KIND))


RECOGNISER = Recogniser(kind=KIND, made="features are adjusted by group", before_training=True, judge=_judge)
