import { serve } from '../ui/off-thread';
import { markdownTree } from './markdown-tree';

serve(markdownTree);
