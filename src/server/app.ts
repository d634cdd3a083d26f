import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono, type MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import { failure, refusal } from './http.js';
import { duplicateRoutes } from './routes/duplicates.js';
import { labelRoutes } from './routes/labels.js';
import { meshRoutes } from './routes/meshes.js';
import { modelRoutes } from './routes/model.js';
import { overviewRoutes } from './routes/overview.js';
import { pictureRoutes } from './routes/pictures.js';
import { searchRoutes } from './routes/search.js';
import { statusRoutes } from './routes/status.js';
import { uploadRoutes } from './routes/uploads.js';
import type { Site } from './state/site.js';

const ROUTES = [
  statusRoutes,
  meshRoutes,
  pictureRoutes,
  labelRoutes,
  modelRoutes,
  uploadRoutes,
  duplicateRoutes,
  overviewRoutes,
  searchRoutes,
];
const PAGE = fileURLToPath(new URL('../page', import.meta.url));

export function createApp(site: Site, guards: MiddlewareHandler[]): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      contentSecurityPolicy: { defaultSrc: ["'self'"], baseUri: ["'none'"], frameAncestors: ["'none'"] },
      referrerPolicy: 'same-origin',
      // Behind a proxy with TLS, this would bind the name's other services too.
      strictTransportSecurity: false,
    }),
    (c, next) => {
      c.header('Cache-Control', 'no-cache');
      return next();
    },
    ...guards,
  );
  for (const routes of ROUTES) app.route('/api', routes(site));
  app.get('*', serveStatic({ root: PAGE }));
  app.notFound((c) => refusal(c, 404, 'NOT_FOUND', `there is no ${c.req.method} for this address`));
  app.onError(failure);
  return app;
}
