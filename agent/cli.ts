import { useCodeCache } from '../system/code-cache';

useCodeCache();
void import('./cli/main').then(({ main }) => main(process.argv.slice(2)));
