export interface Progress {
  /** `reading`, `aligning` and `linking` count meshes, `fitting` goes from 0 to 1, and `training` counts a network's steps. */
  stage: 'reading' | 'fitting' | 'training' | 'aligning' | 'linking' | 'checking' | 'moving';
  done: number;
  /** While training this is an estimate, which grows as long as the network improves. */
  total: number;
  /** While training: the epoch, from 1, its mean loss so far, and the last validation accuracy. */
  epoch?: number;
  loss?: number;
  validationAccuracy?: number;
}
