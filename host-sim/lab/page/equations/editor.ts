// The editor of the present file.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, StreamLanguage, bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Text } from '@codemirror/state';
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Refusal } from '../engine/engine.ts';
import { sentence } from '../format.ts';
import { MOST_TEXT } from '../schema.ts';
import { state, update, watch } from '../store.ts';

/** The equations stand in TOML's strings, so strings are not coloured as such. */
const language = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^#.*/)) return 'comment';
    if (stream.sol() && stream.match(/^\[+\w+\]+/)) return 'heading';
    if (stream.match(/^\d*\.?\d+(e-?\d+)?\w*/)) return 'number';
    if (stream.match(/^\w+(?=\()/)) return 'keyword';
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
});
const colours = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--faint)' },
  { tag: tags.heading, color: 'var(--accent)', fontWeight: 'bold' },
  { tag: tags.number, color: 'var(--number)' },
  { tag: tags.keyword, color: 'var(--accent)' },
]);

export class Editor {
  readonly view = new EditorView();
  #name?: string;

  constructor() {
    watch(['file'], () => this.#follow());
    this.#follow();
  }

  /** Marks the place of a mistake, or with none clears the marks. */
  mark(refusal?: Refusal): void {
    const { view } = this;
    view.dispatch(setDiagnostics(view.state, refusal?.place ? [diagnostic(view.state.doc, refusal)] : []));
  }

  /** A change from elsewhere can be undone, unless it has brought another file. */
  #follow(): void {
    const [{ name, text } = { name: '', text: '' }, { view }] = [state.file, this];
    const doc = view.state.toText(text);
    if (name !== this.#name) view.setState(this.#stateFor(text));
    else if (!doc.eq(view.state.doc))
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: doc }, filter: false });
    this.#name = name;
  }

  #stateFor(doc: string): EditorState {
    const extensions = [
      [lineNumbers(), lintGutter(), highlightActiveLine(), bracketMatching(), history(), EditorView.lineWrapping],
      [language, syntaxHighlighting(colours), keymap.of([...defaultKeymap, ...historyKeymap])],
      EditorView.contentAttributes.of({ 'aria-label': 'The file', tabindex: '0' }),
      EditorState.changeFilter.of((it) => it.newDoc.length <= MOST_TEXT),
      EditorView.updateListener.of(({ docChanged, state: now }) => {
        if (!docChanged || !state.file || now.toText(state.file.text).eq(now.doc)) return;
        update({ file: { ...state.file, text: now.doc.toString() }, isEdited: true });
      }),
    ];
    return EditorState.create({ doc, extensions });
  }
}

function diagnostic(doc: Text, { message, place }: Refusal): Diagnostic {
  const { line: number = 1, before = '', marked = '' } = place ?? {};
  const line = doc.line(Math.min(number, doc.lines));
  const found = marked ? line.text.replaceAll('\t', ' ').indexOf(before + marked) : -1;
  const from = found < 0 ? line.from : line.from + found + before.length;
  return {
    from,
    to: found < 0 ? line.to : from + marked.length,
    severity: 'error',
    message: sentence(message.replace(/^.*?, line \d+: /, '')),
  };
}
