import mermaid from 'mermaid';
import { serve } from '../ui/off-thread';

// A diagram cannot change this. HTML in labels needs an extension, which is not loaded, so it stays text.
mermaid.initialize({ securityLevel: 'stricter' });

serve(async (source: string) => {
  const { svg } = await mermaid.render('diagram', source);
  // An image needs a size of its own, and Mermaid gives it that of its container.
  const width = /viewBox="\S+ \S+ (\S+)/.exec(svg)?.[1];
  return svg.replace(/^(<svg[^>]* width=")100%/, `$1${width}`);
});
