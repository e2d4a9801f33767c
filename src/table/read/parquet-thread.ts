import { serve } from '../../util/thread.js';
import { decodeColumn } from './parquet-column.js';

serve(decodeColumn, (cells) => (ArrayBuffer.isView(cells) ? [cells.buffer] : []));
