"""Builds `--method her` from its options."""

import functools

from her import methods
from her.agent import Context
from her.config.flat import Config, ReplayOptions
from her.envs.goals import Goals, TaskGoals
from her.envs.rollout import Actor
from her.errors import UserError
from her.flat.agent import FlatAgent
from her.flat.explore import Explorer, Guided
from her.flat.policy import FlatBlueprint, FlatPolicy
from her.flat.relay import RelaySamples, RelaySubgoals
from her.learners.choice import make_learner
from her.learners.critics import COUNTING_STEPS, make_critic
from her.learners.inputs import Layout
from her.learners.trainer import Trainer
from her.replay import scores, selectors
from her.replay.relabel import Hindsight
from her.replay.sampler import Augmentation, Relabelling, Sampler
from her.replay.store import EpisodeStore
from her.replay.symmetry import Symmetry


def build(config: Config, context: Context) -> FlatAgent:
    task, comm, streams, options = context.task, context.comm, context.streams, config.learner
    goals = _task_goals(config, context)
    relay = task.knowledge.relay if goals and config.relay.share and config.relabels else None
    store = EpisodeStore.share_of(config.replay.capacity, comm, task.probe, goals.info_keys if goals else ())

    layout = Layout.of(task.knowledge, task.spaces.widths)
    blueprint = FlatBlueprint(
        spaces=task.spaces, inputs=config.inputs, learner=options, relay=relay is not None, layout=layout
    )
    policy = FlatPolicy(blueprint).to(context.device)
    inputs = policy.inputs
    new_critic = functools.partial(make_critic, options, inputs.state_width, inputs.width, task.spaces.action)
    learner = make_learner(policy.actor, new_critic, options, comm, context.clock)

    rng = streams.local("explore")
    explorer: Actor = Explorer(inputs, policy.actor, task.spaces, config.explore, context.clock, rng)
    augmentations: list[Augmentation] = []
    if relay:
        explorer = Guided(explorer, RelaySubgoals(relay, config.relay.pursuit, rng))
        augmentations.append(RelaySamples(relay, config.relay.share, store, options.gamma, streams.local("replay")))

    sampler = make_sampler(config, context, store, goals, augmentations)
    warmup_steps, draw_ahead = config.explore.warmup_steps, config.replay.draw_ahead
    trainer = Trainer(sampler, inputs, learner, options, context, warmup_steps=warmup_steps, draw_ahead=draw_ahead)
    return FlatAgent(policy, explorer, trainer, store, goals)


def make_sampler(
    config: Config, context: Context, store: EpisodeStore, goals: Goals | None, augmentations: list[Augmentation]
) -> Sampler:
    """The configured selector and relabelling; then the given augmentations; then the task's symmetries."""
    knowledge, rng = context.task.knowledge, context.streams.local("replay")
    if (knowledge.mirrors and config.symmetry.mirror) or (knowledge.shifts and config.symmetry.shift):
        widths = context.task.spaces.widths | {"action": context.task.spaces.action.width}
        augmentations = [*augmentations, Symmetry(knowledge, widths, config.symmetry, rng)]
    relabelling = None
    if goals:
        keep_met = config.relabel.keep_met if config.relabels else 1.0
        relabelling = Relabelling(Hindsight(store, rng, config.relabel, knowledge.up), goals, rng, keep_met)
    selector = make_selector(config.replay, context, store, goals)
    return Sampler(store, selector, config.learner.gamma, config.replay.n_step, relabelling, augmentations)


def make_selector(
    options: ReplayOptions, context: Context, store: EpisodeStore, goals: Goals | None
) -> selectors.Selector:
    task, rng = context.task, context.streams.local("replay")
    match options.selector:
        case "per":
            return selectors.Prioritised(store, rng, options.per, context.clock)
        case "motion" if goals:
            motion = functools.partial(scores.motion, options=options.motion, goals=goals, knowledge=task.knowledge)
            return selectors.ByEpisode(store, rng, motion, options.motion.share)
        case "energy" if task.spaces.has_goal:
            energy = functools.partial(scores.energy, options=options.energy, knowledge=task.knowledge)
            return selectors.ByEpisode(store, rng, energy, options.motion.share)
        case "energy":
            raise UserError(f"the energy selector needs an achieved goal, and {task.id} has none")
        case "uniform" | "motion":
            return selectors.Uniform(store, rng)
    return methods.users_builder(options.selector)(store, rng)


def _task_goals(config: Config, context: Context) -> TaskGoals | None:
    task, learner = context.task, config.learner
    if not task.spaces.has_goal:
        if learner.critic != "plain" or learner.anchor:
            raise UserError(f"{task.id} has no goals, so it needs the plain critic and no anchor")
        return None
    step_cost = learner.critic in COUNTING_STEPS or learner.anchor > 0
    return TaskGoals(task, context.comm, step_cost=step_cost) if config.relabels or step_cost else None
