// The pages of docs/lessons, as templates. A lesson's figure and table are left out, since the page makes them.

import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Marked, Renderer } from 'marked';

const attribute = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;');

export function lessons(folder: string): string {
  const pages = readdirSync(folder).filter((it) => it.endsWith('.md') && it !== 'README.md');
  const template = (page: string): string => {
    const text = readFileSync(join(folder, page), 'utf8');
    const figure = /!\[(.*?)\]/s.exec(text)?.[1] ?? '';
    const renderer = new Renderer();
    renderer.image = () => '';
    renderer.code = ({ lang, text: code }) => {
      const command = attribute(code.replace(/\s*\\\n\s*/g, ' '));
      return lang === 'sh' ? `<div data-command="${command}" data-figure="${attribute(figure)}"></div>` : '';
    };
    renderer.table = function (token) {
      return `<div class="table" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>`;
    };
    // The rest of the manual is not in the page.
    renderer.link = function ({ href, tokens }) {
      const label = this.parser.parseInline(tokens);
      return pages.includes(href) ? `<a href="#" data-lesson="${href.replace('.md', '')}">${label}</a>` : label;
    };
    const html = new Marked().parse(text, { renderer, async: false }).replaceAll('<p></p>', '');
    return `<template data-lesson="${page.replace('.md', '')}">${html}</template>`;
  };
  return pages.sort().map(template).join('\n');
}
