import { serve } from '../../util/thread.js';
import { footerIn, messageIn } from './arrow-metadata.js';

serve(async ([bytes, kind]: [Uint8Array, string]) => void (await (kind === 'footer' ? footerIn : messageIn)(bytes)));
