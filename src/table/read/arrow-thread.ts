import { serve } from '../../util/thread.js';
import { footerIn, messageIn, type Trial } from './arrow-metadata.js';

serve(async ([bytes, kind]: Parameters<Trial>) => {
  await (kind === 'footer' ? footerIn(bytes) : messageIn(bytes));
});
