// Loaded before the app, to stand for a network folder: watching succeeds, and no event ever comes.
const { EventEmitter } = require('node:events');

require('node:fs').watch = () => Object.assign(new EventEmitter(), { close() {}, ref() {}, unref() {} });
