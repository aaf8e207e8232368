// What typed words match.

/**
 * A test of a text. Each word must stand at the start of one of the text's, so that "f16" misses
 * "bf16". A number after "=" must be whole, so that "m=128" misses "m=1280".
 */
function searchFor(typed) {
  const patterns = typed.split(/\s+/).filter(Boolean).map((word) => {
    const start = /^[a-z0-9]/i.test(word) ? '(?<![a-z0-9])' : '';
    const end = /=\d+$/.test(word) ? '(?!\\d)' : '';
    return new RegExp(start + word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + end, 'i');
  });
  return (text) => patterns.every((pattern) => pattern.test(text));
}
