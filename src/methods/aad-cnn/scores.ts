import { spans } from '../../base/arrays.js';
import { type ForwardTask, forward, forwardCost } from '../../learn/network/forward.js';
import { holdWeights, Scorer } from '../../learn/network/scorer.js';
import type { Host } from '../method.js';

/** Past this many multiplications a mesh, as in the paper's networks, ONNX Runtime's speed is worth needing it. */
const LARGE_NETWORK = 2e8;
/** Enough to be worth a copy of a small network's weights. */
const HISTOGRAMS_A_TASK = 64;

/** A small network runs on meshkind's own kernels, as does any network on a host that has no runtime to lend. */
export async function networkScores({ spec, weights, histograms }: ForwardTask, host: Host): Promise<number[][]> {
  if (!host.openRuntime || forwardCost(spec) < LARGE_NETWORK) {
    const tasks = spans(histograms.length, HISTOGRAMS_A_TASK).map((span) => ({
      spec,
      weights,
      histograms: histograms.slice(...span),
    }));
    return (await host.map(forward, tasks)).flat();
  }
  const runtime = await host.openRuntime('cpu');
  const scorer = await Scorer.open(runtime, spec);
  return scorer.score(holdWeights(runtime, spec, weights), histograms).finally(scorer.session.close);
}
