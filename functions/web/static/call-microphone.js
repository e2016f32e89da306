// An audio worklet: turns the microphone into frames of 40 ms, as 16-bit samples at 16 kHz.
const RATE = 16000;
const FRAME = 640;

registerProcessor("microphone", class extends AudioWorkletProcessor {
  frame = new Int16Array(FRAME);
  filled = 0;
  phase = 0;
  sum = 0;
  count = 0;

  process([[samples = []]]) {
    for (const sample of samples) {
      // Each new sample is the mean of those that it replaces, which keeps most aliasing out.
      this.sum += sample;
      this.count += 1;
      this.phase += RATE;
      if (this.phase < sampleRate) continue;
      const mean = Math.max(-1, Math.min(1, this.sum / this.count));
      for (; this.phase >= sampleRate; this.phase -= sampleRate) this.add(mean * 32767);
      this.sum = this.count = 0;
    }
    return true;
  }

  add(sample) {
    this.frame[this.filled++] = sample;
    if (this.filled === FRAME) {
      this.port.postMessage(this.frame.slice());
      this.filled = 0;
    }
  }
});
