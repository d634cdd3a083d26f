// Searches for the pose that lays one surface on another, and finds how well they then fit.
import type { Placement } from '../mesh/scene.js';
import { fitsWithinChords } from './fit.js';
import { integrateSurface, mayBeCopies } from './integrals.js';
import { areNear, mayBeNear, standsIn } from './near.js';
import { farthestLandmark, greatestGap, landmarkGap, type SurfacePair } from './pair.js';
import { scaleOf, withScale } from './placements.js';
import { polishPose } from './polish.js';
import { poseGuesser, savedPoses } from './poses.js';
import { putPlacement, refinePose } from './refine.js';
import type { PairOptions } from './relation.js';
import { canRoll, featurePoses } from './rolls.js';
import { sameOrderPose, vertexGaps } from './same-order.js';
import { type Slack, slackOf } from './slack.js';

// Lengths are in radii: the root mean square distance from the centroid, about 0.3 of the diagonal.
/** A guess is refined only if a few landmarks lie this near on average, and not much farther than the best guess's. */
const SCREENED_POINTS = 48;
const SCREEN_CAP = 0.2;
const SCREEN_LIMIT = 0.08;
const REFINED_GUESSES = 12;
/** Fewer, while two meshes that cannot be copies have yet to seem near. */
const REFINED_IF_UNLIKE = 6;
/** Two guesses whose entries differ by less than this lead to one pose. */
const SAME_GUESS = 0.02;
const SAME_BASIN = 0.1;
/** The coarsest tessellation leaves two copies this far apart on average. */
const COARSEST_GAP = 0.025;
/** And this far at most. */
const COARSEST_SAG = 0.08;
/** Polishing is costly, so two meshes must first lie within this many times their sag, and this much for the pose. */
const SAG_MARGIN = 3;
const POSE_ERROR = 0.025;
/** A symmetric part has many poses that nearly fit, and this many of each hand are polished. */
const POLISHED_POSES = 6;
/** They are chosen from among this many. */
const RANKED_POSES = 24;
/** Landmarks tell such poses apart by the small features that are within this distance. */
const FEATURE_CAP = 0.05;
/** A pose that matches the features counts as this much closer than one that only matches the facets. */
const FEATURE_GAIN = 0.5;

/** A change of scale below this share may hide a moved face, or be feigned by a coarse tessellation. */
const SIMILAR_SIZE = 0.03;
/** Between two tessellations, a change of scale below this share cannot be told from a moved face. */
const SAME_SIZE = 0.003;

/** A mirror is preferred to a rotation only if it leaves this share of the distance. */
const MIRROR_GAIN = 0.7;
/** A mirrored copy's guess is off by less than this, unless it is free to roll. */
const MIRROR_MARGIN = 0.003;

interface PoseGuess {
  pose: Placement;
  hand: number;
}

export interface Alignment extends PoseGuess {
  isSameShape: boolean;
  isSameSize: boolean;
  /** The greatest distance, if the fit has measured it. */
  gap?: number;
  /** Whether the pose has yet to be `polished`. */
  isRough?: boolean;
}

function areAlike(a: Placement, b: Placement, limit: number): boolean {
  return a.every((value, at) => Math.abs(value - b[at]) < limit);
}

function distinct<Item extends PoseGuess>(guesses: Item[], count: number): Item[] {
  const kept: Item[] = [];
  for (const guess of guesses) {
    if (kept.length < count && !kept.some(({ pose }) => areAlike(pose, guess.pose, SAME_GUESS))) kept.push(guess);
  }
  return kept;
}

export class PoseSearch {
  /** The scale of a pose that keeps the size in millimetres. */
  private readonly trueScale: number;
  private readonly slack: Slack;
  private bestScreened = SCREEN_LIMIT;
  private readonly tried: (PoseGuess & { misfit: number })[] = [];
  private firstNear: PoseGuess | undefined;
  private knownMayFit: boolean | undefined;

  constructor(
    private readonly pair: SurfacePair,
    private readonly options: PairOptions,
  ) {
    this.slack = slackOf(pair.from.surface, pair.to.surface, options.tolerance);
    this.trueScale = pair.from.surface.radius / pair.to.surface.radius;
  }

  /** Rotations come before mirrors, and equal surfaces before equal but for their chords. */
  run(): Alignment | undefined {
    const [from, to] = [this.pair.from.surface, this.pair.to.surface];
    const pose = sameOrderPose(from, to);
    const sameOrder = pose && this.exactFit({ pose, hand: 1 }, (placed) => vertexGaps(from, to, placed).greatest);
    const guesses = poseGuesser(from, to);
    return sameOrder ?? this.fitOfHand(guesses(1), 1) ?? this.fitOfHand(guesses(-1), -1) ?? this.nearFit();
  }

  /** Asked only once a pose has failed, as a plain copy fits sooner. A tolerance may hide any change in the integrals. */
  private get mayFit(): boolean {
    this.knownMayFit ??=
      Boolean(this.options.tolerance) ||
      mayBeCopies(integrateSurface(this.pair.from.surface), integrateSurface(this.pair.to.surface));
    return this.knownMayFit;
  }

  private fitOfHand(batches: Iterable<Placement[]>, hand: number): Alignment | undefined {
    const { kernels, from, to } = this.pair;
    const refined: (PoseGuess & { meanGap: number; gap: number })[] = [];
    const limit =
      hand > 0 || canRoll(from.surface)
        ? SCREEN_LIMIT
        : MIRROR_GAIN * this.bestScreened + MIRROR_MARGIN + SAG_MARGIN * this.sagOf('meanSag');
    for (const batch of batches) {
      // An earlier batch may have led to the same pose, from a start that was about as good.
      const isNew = ({ pose, gap }: PoseGuess & { gap: number }) =>
        !refined.some(
          (earlier) => gap > earlier.gap / 2 && gap > this.slack.usual && areAlike(pose, earlier.pose, SAME_BASIN),
        );
      for (const [rank, guess] of this.screened(batch, hand, limit).filter(isNew).entries()) {
        if (rank >= REFINED_IF_UNLIKE && !this.firstNear && !this.mayFit) break;
        const { pose, meanGap } = refinePose(kernels, to.put('tree'), from.put('samples'), guess.pose);
        const fit = meanGap <= this.slack.usual && this.exactFit({ pose, hand });
        if (fit) return fit;
        if (rank === 0 && !this.firstNear && mayBeNear(this.pair, meanGap) && areNear(this.pair, pose))
          this.firstNear = { pose, hand };
        // Look-alikes come in crowds. If no pose can make these copies, and none is to be measured, this one will do.
        if (this.firstNear && this.options.measuredUpTo === 0 && !this.mayFit) return this.roughFit(this.firstNear);
        refined.push({ ...guess, pose, meanGap });
      }
    }
    for (const guess of this.worthPolishing(refined)) {
      const fit = this.mayFit && this.chordFit(guess);
      if (fit) return fit;
    }
    return undefined;
  }

  private screened(batch: Placement[], hand: number, most: number): (PoseGuess & { gap: number })[] {
    const { kernels, from, to } = this.pair;
    const limit = () => Math.min(most, SCREEN_LIMIT, 2 * this.bestScreened + COARSEST_GAP / 2) + this.slack.usual;
    const scored = batch.map((pose) => {
      const gap = kernels.meanGap(
        to.put('tree'),
        from.put('landmarks'),
        SCREENED_POINTS,
        putPlacement(kernels, pose),
        SCREEN_CAP,
        limit(),
      );
      if (gap <= limit()) this.bestScreened = Math.min(this.bestScreened, gap);
      return { pose, hand, gap };
    });
    return distinct(
      scored.filter(({ gap }) => gap <= limit()).sort((a, b) => a.gap - b.gap),
      REFINED_GUESSES,
    );
  }

  /** The likeliest first. All are kept as poses for a near pair too. */
  private worthPolishing(refined: (PoseGuess & { meanGap: number })[]): PoseGuess[] {
    const misfitOf = (pose: Placement) => landmarkGap(this.pair, pose, FEATURE_CAP);
    const ranked = distinct(
      refined.toSorted((a, b) => a.meanGap - b.meanGap),
      RANKED_POSES,
    )
      .filter(({ meanGap }, _, [best]) => meanGap <= 2 * best.meanGap + COARSEST_GAP / 2)
      .map((guess) => ({ ...guess, misfit: misfitOf(guess.pose) }))
      .sort((a, b) => a.misfit - b.misfit);
    const close = ranked.filter(({ meanGap }) => this.mayBeChords(meanGap)).slice(0, POLISHED_POSES);
    const [best] = close;
    const featured = (best ? featurePoses(this.pair, best.hand) : [])
      .map((pose) => withScale(pose, scaleOf(best.pose)))
      .map((pose) => ({ pose, hand: best.hand, misfit: FEATURE_GAIN * misfitOf(pose) }))
      .filter(({ misfit }) => misfit <= best.misfit + COARSEST_GAP / 4);
    this.tried.push(...featured.slice(0, 1), ...ranked);
    return [...featured, ...close];
  }

  private growthOf(pose: Placement): number {
    return Math.abs(scaleOf(pose) / this.trueScale - 1);
  }

  /** A scale near 1 may spread a moved face over the whole part, so it is given less slack. */
  private scaledSlack(pose: Placement): number {
    return this.growthOf(pose) < SIMILAR_SIZE ? this.slack.strict : this.slack.usual;
  }

  private exactFit(
    { pose, hand }: PoseGuess,
    gapAt = (placed: Placement, limit: number) => greatestGap(this.pair, placed, limit),
  ): Alignment | undefined {
    const attempt = (placed: Placement, slack: number, isSameSize: boolean) => {
      const gap = gapAt(placed, slack);
      return gap <= slack ? { pose: placed, hand, isSameShape: true, isSameSize, gap } : undefined;
    };
    const { usual } = this.slack;
    const unscaled =
      this.growthOf(pose) <= 2 * usual ? attempt(withScale(pose, this.trueScale), usual, true) : undefined;
    // A growth that moves no point by more than the slack is none.
    return (
      unscaled ??
      attempt(pose, this.scaledSlack(pose), (this.growthOf(pose) * this.pair.to.surface.diagonal) / 2 <= usual)
    );
  }

  private sagOf(measure: 'meanSag' | 'greatestSag'): number {
    return this.pair.from.surface.coarseness[measure] + this.pair.to.surface.coarseness[measure];
  }

  private mayBeChords(meanGap: number): boolean {
    const gap = meanGap - 2 * this.slack.usual;
    return gap <= 0 || (gap <= COARSEST_GAP && gap <= SAG_MARGIN * this.sagOf('meanSag'));
  }

  private chordFit({ pose: start, hand }: PoseGuess): Alignment | undefined {
    const { pair, slack } = this;
    const limit = 2 * slack.usual + POSE_ERROR + Math.min(COARSEST_SAG, SAG_MARGIN * this.sagOf('greatestSag'));
    if (farthestLandmark(pair, start, limit) > limit) return undefined;
    if (this.growthOf(start) < SIMILAR_SIZE + slack.usual + this.sagOf('meanSag')) {
      const pose = polishPose(pair, withScale(start, this.trueScale), slack.usual, true);
      if (fitsWithinChords(pair, pose, slack.usual)) return { pose, hand, isSameShape: true, isSameSize: true };
      if (this.growthOf(start) < SAME_SIZE / 4) return undefined;
    }
    const pose = polishPose(pair, start, slack.usual, false);
    const fits = this.growthOf(pose) > SAME_SIZE && fitsWithinChords(pair, pose, this.scaledSlack(pose));
    return fits ? { pose, hand, isSameShape: true, isSameSize: false } : undefined;
  }

  private nearFitAt({ pose, hand }: PoseGuess): Alignment {
    return { pose, hand, isSameShape: false, isSameSize: this.growthOf(pose) < 1e-6 };
  }

  private roughFit(guess: PoseGuess): Alignment {
    return { ...this.nearFitAt(guess), isRough: true };
  }

  private nearFit(): Alignment | undefined {
    const { pair, slack } = this;
    const costOf = ({ misfit, hand }: (typeof this.tried)[number]) =>
      hand < 0 ? misfit / MIRROR_GAIN + slack.usual : misfit;
    const [best] = this.tried.toSorted((a, b) => costOf(a) - costOf(b));
    const near = best && areNear(pair, best.pose) ? best : this.firstNear;
    if (near) return this.roughFit(near);
    const pose = savedPoses(pair.from.surface, pair.to.surface).find((saved) => standsIn(pair, saved));
    return pose && this.nearFitAt({ pose, hand: 1 });
  }

  /** Lays the unchanged faces of a near pair on each other, at one size if they nearly are. */
  polished({ pose, hand }: PoseGuess): Alignment {
    const keepsScale = this.growthOf(pose) < SIMILAR_SIZE;
    const start = keepsScale ? withScale(pose, this.trueScale) : pose;
    return this.nearFitAt({ pose: polishPose(this.pair, start, this.slack.usual, keepsScale), hand });
  }
}
