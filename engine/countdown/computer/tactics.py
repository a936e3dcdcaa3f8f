"""Candidate actions for Boosts, espionage, defense and the Challenges."""

from collections.abc import Iterator

from engine.countdown.computer.budget import URGENT_VALUE, CandidateAction
from engine.countdown.computer.doomsday import (
    CLOCK_WARNING_SECONDS,
    can_afford_hasten,
    estimate_clock_margin,
)
from engine.countdown.computer.economy import ValuationModel
from engine.countdown.computer.research import plan_effect_acquisition
from engine.countdown.computer.strategy import Style
from engine.countdown.mechanics.prices import (
    compute_action_price,
    compute_attack_strength,
    compute_hasten_reward,
    compute_shield_strength,
    compute_use_price,
)
from engine.countdown.mechanics.promises import find_truce
from engine.countdown.mechanics.ratings import (
    can_boost_to_p,
    compute_current_ratings,
    compute_missing_progress,
    list_unfinished_attributes,
)
from engine.countdown.model.enums import ATTRIBUTE_EFFECTS, Action, ActionType, Effect, P
from engine.countdown.model.limits import MAX_QUEUE_LENGTH, VOTING_TURNS
from engine.countdown.model.public_state import Innovation
from engine.countdown.model.turn_report import ReportEntryType

_ATTACK_ENTRY_TYPES = frozenset(
    {
        ReportEntryType.LOST_PRODUCTION,
        ReportEntryType.LOST_RATING,
        ReportEntryType.LOST_STOCK,
        ReportEntryType.CAUGHT_SABOTAGING,
        ReportEntryType.CAUGHT_DISRUPTING,
    }
)
_MIN_RATING_TO_ACQUIRE_BOOST = 4
_BOOST_BUDGET_TURNS = 6
"""The most that a Boost may cost to acquire, in turns of action points."""
_PRODUCTIVE_SHARE = 0.7
"""The share of a rival's points that is assumed to give progress, net of failed attempts."""
_MIN_SAFE_MARGIN_SECONDS = 1
"""At or below this estimated clock margin, a project that can win buys time."""
_MAX_SPY_REPORT_AGE_TURNS = 3
"""The maximum age at which a spy report is trusted."""


def generate_tactical_actions(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield candidate actions for Boosts, defense, attacks, theft and the Challenges."""
    yield from _plan_boosts(valuation)
    yield from _plan_defense(valuation)
    yield from _plan_attacks_on_leader(valuation)
    if valuation.can_use_espionage:
        yield from _plan_thefts(valuation)
    yield from _plan_clock_delay(valuation)
    yield from _plan_hasten(valuation)
    yield from _plan_impediment_actions(valuation)


def _build_utilize_candidate(
    valuation: ValuationModel,
    innovation: Innovation,
    value: float,
    attribute: int | None = None,
    target: int | None = None,
) -> CandidateAction:
    """Build a UTILIZE candidate; a required `attribute` defaults to the last unfinished one."""
    if attribute is None and not ATTRIBUTE_EFFECTS.isdisjoint(innovation.effects):
        attribute = list_unfinished_attributes(valuation.view.own_context.project)[-1]
    price_per_use = compute_use_price(valuation.context, innovation.rating)
    action = Action(ActionType.UTILIZE, attribute, None, innovation.id, target)
    return CandidateAction(
        value, action, price_per_use, dict.fromkeys(innovation.materials, price_per_use)
    )


def _plan_boosts(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield actions that acquire or use a Boost for a temporary P, in the amplify style only."""
    board, project = valuation.board, valuation.context.project
    if (
        board.is_impeded
        or valuation.strategy.style is not Style.AMPLIFY
        or not (open_attributes := list_unfinished_attributes(project))
    ):
        return
    ratings, strategy, innovation = (
        project.ratings,
        valuation.strategy,
        valuation.find_cheapest_innovation(Effect.BOOST),
    )
    highest = max(open_attributes, key=lambda a: (ratings[a], a))
    if not innovation:
        if ratings[highest] >= _MIN_RATING_TO_ACQUIRE_BOOST and valuation.standings.turns_left > 4:
            yield from plan_effect_acquisition(
                valuation,
                Effect.BOOST,
                3 * valuation.progress_per_point,
                _BOOST_BUDGET_TURNS * valuation.points,
            )
        return
    boosted_attributes = [
        modifier.attribute
        for modifier in project.modifiers
        if modifier.until > board.turn
        and can_boost_to_p(board, ratings[modifier.attribute], modifier.amount)
    ]
    if valuation.compute_use_cost(innovation) > 2 * sum(ratings) or (
        boosted_attributes and not strategy.boosts_all
    ):
        return
    for attribute in open_attributes if strategy.boosts_all else [highest]:
        # A Boost counts from the next turn, by when the attribute may have risen a step.
        will_rise = (
            compute_missing_progress(valuation.context, attribute)
            < valuation.points * valuation.progress_per_point / 2
        )
        if attribute not in boosted_attributes and can_boost_to_p(
            board, min(P - 1, ratings[attribute] + will_rise), innovation.tier
        ):
            yield _build_utilize_candidate(valuation, innovation, URGENT_VALUE, attribute)


def _plan_defense(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Shield and Guard candidates if the seat is top two, unshielded and threatened."""
    private_state, seat = valuation.view.own_context.private_state, valuation.seat
    was_attacked = private_state.report and any(
        entry.kind in _ATTACK_ENTRY_TYPES for entry in private_state.report.entries
    )
    is_targeted = any(
        action.target == seat
        for report in private_state.spy_reports.values()
        if valuation.board.turn - report.turn <= 1
        for action, _ in report.queue
    )
    if (
        not (was_attacked or is_targeted)
        or seat not in valuation.standings.ranking[:2]
        or private_state.shields
    ):
        return
    value, guard_points = 1.5 * valuation.progress_per_point, valuation.points // 12
    innovation = valuation.find_cheapest_innovation(Effect.SHIELD)
    if innovation and compute_shield_strength(
        valuation.board.tuning, innovation.share
    ) * 2 > valuation.compute_use_cost(innovation):
        yield _build_utilize_candidate(valuation, innovation, value)
    elif not innovation and valuation.standings.turns_left > 6:
        yield from plan_effect_acquisition(valuation, Effect.SHIELD, value, valuation.points / 3)
    if guard_points and valuation.strategy.uses_espionage:
        yield CandidateAction(value, Action(ActionType.GUARD), guard_points)


def _plan_attacks_on_leader(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Disrupt and Sabotage actions on the leader, at random and only for ranks 2 to 4."""
    board, standings, seat = valuation.board, valuation.standings, valuation.seat
    leader = standings.leader
    if (
        seat not in standings.ranking[1:4]
        or standings.compute_strength_ratio(leader, seat) < 1.1
        or standings.best_score < 100
    ):
        return
    if (
        valuation.rng.random() > valuation.strategy.attack_probability
        or estimate_clock_margin(board, standings) < 0
    ):
        return
    rival, value = board.projects[leader], 1.5 * valuation.progress_per_point
    ratings = compute_current_ratings(board, rival)
    if boosted_attributes := [a for a in list_unfinished_attributes(rival) if ratings[a] == P]:
        innovation = valuation.find_cheapest_innovation(Effect.DISRUPT)
        if innovation and valuation.compute_use_cost(innovation) < sum(ratings) / 2:
            yield _build_utilize_candidate(
                valuation, innovation, 2 * value, boosted_attributes[0], leader
            )
        elif not innovation and standings.turns_left > 4:
            yield from plan_effect_acquisition(valuation, Effect.DISRUPT, value, valuation.points)
    used_materials = {
        material_id
        for innovation_id in rival.levels
        for material_id in board.innovations[innovation_id].materials
    }
    produced_materials = [
        material_id
        for material_id in sorted(used_materials)
        if rival.production.get(material_id, 0) > 1
    ]
    if (
        produced_materials
        and valuation.can_use_espionage
        and not _is_known_to_guard(valuation, leader)
    ):
        material = max(
            produced_materials, key=lambda material_id: board.materials[material_id].power
        )
        action = Action(ActionType.SABOTAGE, None, material, None, leader)
        outlay = compute_action_price(valuation.context, action)
        damage = compute_attack_strength(board, action) / standings.ranking.index(seat)
        yield CandidateAction(valuation.progress_per_point * damage / outlay, action, outlay)


def _is_known_to_guard(valuation: ValuationModel, seat: int) -> bool:
    """Return whether a spy report at most one turn old shows GUARD in the queue of `seat`."""
    report = valuation.view.own_context.private_state.spy_reports.get(seat)
    if not report or valuation.board.turn - report.turn > 1:
        return False
    return any(action.kind is ActionType.GUARD for action, _ in report.queue)


def plan_spying(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """At random, yield a Spy on the rival with most action points and no Guard or truce."""
    points, tuning = valuation.standings.points, valuation.board.tuning
    promises = valuation.view.own_context.private_state.promises
    targets = [
        seat
        for seat in valuation.standings.ranking
        if seat != valuation.seat
        and not _is_known_to_guard(valuation, seat)
        and not find_truce(promises, seat)
    ]
    is_considered = valuation.rng.random() < valuation.strategy.spy_probability
    if not (targets and is_considered and valuation.can_use_espionage):
        return
    target = max(targets, key=points.__getitem__)
    action = Action(ActionType.SPY, target=target)
    price = compute_action_price(valuation.context, action)
    # The target is assumed to convert points at this project's rate.
    progress = points[target] * _PRODUCTIVE_SHARE * valuation.progress_per_point
    copied = min(
        progress * tuning.spy_copy_percent,
        sum(valuation.context.project.ratings) * tuning.spy_cap_percent,
    )
    yield CandidateAction(copied / 100 / price, action, price)


def _plan_thefts(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Steal actions against the producers of the most needed material."""
    board, private_state, batch = (
        valuation.board,
        valuation.view.own_context.private_state,
        valuation.board.tuning.batch,
    )
    if not valuation.demand:
        return
    material = max(valuation.demand, key=valuation.demand.__getitem__)
    producers = [
        seat
        for seat in valuation.standings.ranking
        if seat != valuation.seat and board.projects[seat].production.get(material)
    ]
    if not producers:
        return
    outlay = compute_action_price(
        valuation.context, Action(ActionType.STEAL, None, material, None, producers[0])
    )
    saving = valuation.batch_prices[material] - outlay
    if saving <= 0:
        return
    for seat in producers:
        report = private_state.spy_reports.get(seat)
        is_fresh = report and board.turn - report.turn <= _MAX_SPY_REPORT_AGE_TURNS
        # Without a recent report, assume that a third of a batch is in stock.
        expected_amount = (
            min(batch, report.stocks.get(material, 0)) if report and is_fresh else batch / 3
        )
        if not _is_known_to_guard(valuation, seat):
            value = (
                0.8
                * valuation.progress_per_point
                * valuation.compute_unit_cost([material])
                * expected_amount
                / outlay
            )
            yield CandidateAction(
                value, Action(ActionType.STEAL, None, material, None, seat), outlay
            )


def _plan_clock_delay(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Delay and Stabilize actions if the project can win and midnight is close."""
    margin, standings = (
        estimate_clock_margin(valuation.board, valuation.standings),
        valuation.standings,
    )
    if margin > CLOCK_WARNING_SECONDS or not standings.can_still_win(valuation.seat):
        return
    innovation = valuation.find_cheapest_innovation(Effect.DELAY)
    if not innovation and standings.turns_left > 3:
        yield from plan_effect_acquisition(
            valuation, Effect.DELAY, 2 * valuation.progress_per_point, valuation.points / 3
        )
    if margin > _MIN_SAFE_MARGIN_SECONDS:
        return
    if innovation:
        yield _build_utilize_candidate(valuation, innovation, URGENT_VALUE)
    action = Action(ActionType.STABILIZE)
    if (outlay := compute_action_price(valuation.context, action)) < valuation.points / 4:
        yield CandidateAction(2 * valuation.progress_per_point, action, outlay)


def _plan_hasten(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Hasten actions for their progress reward, if the project can afford them."""
    board, standings = valuation.board, valuation.standings
    if not board.doomsday or not can_afford_hasten(board, standings, valuation.seat):
        return
    # Queues are full this late, so a new order displaces another.
    queue_slot_cost = valuation.points / MAX_QUEUE_LENGTH
    if innovation := valuation.find_cheapest_innovation(Effect.HASTEN):
        yield _build_utilize_candidate(
            valuation,
            innovation,
            compute_hasten_reward(board)
            / (valuation.compute_use_cost(innovation) + queue_slot_cost),
        )
        return
    if any(Effect.HASTEN in existing.effects for existing in board.innovations.values()):
        delay_turns = 1
    elif 2 * sum(can_afford_hasten(board, standings, seat) for seat in standings.ranking) > len(
        standings.ranking
    ):
        delay_turns = 1 + VOTING_TURNS
    else:
        return  # The proposal would fail its vote.
    # Every Hasten earns the same reward, and one use costs about one batch of its material.
    use_cost = min(valuation.batch_prices.values(), default=0)
    # Add one turn, because progress accelerates and the game ends earlier than estimated.
    uses = valuation.compute_payback_turns(delay_turns + 1)
    gain = (
        compute_hasten_reward(board) / valuation.progress_per_point - use_cost - queue_slot_cost
    ) * uses
    yield from plan_effect_acquisition(
        valuation, Effect.HASTEN, 2 * valuation.progress_per_point, gain
    )


def _plan_impediment_actions(valuation: ValuationModel) -> Iterator[CandidateAction]:
    """Yield Breach and Overcome actions, larger as the ratings approach the cap."""
    impediment, ratings = valuation.board.impediment, valuation.context.project.ratings
    if not impediment or not valuation.board.is_impeded or max(ratings) < P - 2:
        return
    value, urgency = (
        1.5 * valuation.progress_per_point,
        (sum(ratings) / len(ratings) / (P - 1)) ** 2,
    )
    if innovation := valuation.find_cheapest_innovation(Effect.BREACH):
        yield _build_utilize_candidate(valuation, innovation, value)
    elif impediment.remaining > 4 * valuation.points:
        yield from plan_effect_acquisition(valuation, Effect.BREACH, value, valuation.points)
    if contribution := min(impediment.remaining, int(valuation.points * urgency / 2)):
        yield CandidateAction(value, Action(ActionType.OVERCOME), contribution)
