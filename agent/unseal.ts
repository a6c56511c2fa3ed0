// The command that system/sealed-key.ts hands out.
import { unsealKey } from '../system/sealed-key';

const [file = '', pad = ''] = process.argv.slice(2);
process.stdout.write(unsealKey(file, pad));
