// What the page remembers in the reader's browser.

/** Local storage where the browser allows it, so that marks outlast the tab; else memory. */
export const storage = {
  /** @type {Map<string, string | null>} */
  memory: new Map(),
  lasting: true,
  /** @param {string} key */
  get(key) {
    try {
      return this.lasting ? localStorage.getItem(`fairjudge/${key}`) : (this.memory.get(key) ?? null);
    } catch {
      this.lasting = false;
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {string | null} value
   */
  set(key, value) {
    this.memory.set(key, value);
    try {
      if (value == null) localStorage.removeItem(`fairjudge/${key}`);
      else localStorage.setItem(`fairjudge/${key}`, value);
    } catch {
      this.lasting = false;
    }
  },
};
