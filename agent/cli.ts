import { enableCodeCache } from '../system/code-cache';

enableCodeCache();
void import('./cli/main').then(({ main }) => main(process.argv.slice(2)));
