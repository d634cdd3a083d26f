import '@fontsource-variable/inter/wght.css';
import './styles/base.css';
import './styles/frame.css';
import './styles/gallery.css';
import './styles/views.css';
import './styles/duplicates.css';
import { render } from 'preact';
import { App } from './app.js';
import { keepInStep } from './state/server.js';

render(<App />, document.body);
void keepInStep();
