// The microphone and the speaker of one call.
const RATE = 24000;
const CUSHION_SECONDS = 0.08; // Against gaps, when the network is uneven.

export class Sound {
  // Construct it during a tap, or phones keep it silent.
  constructor(onSpeaking) {
    this.context = new AudioContext();
    this.onSpeaking = onSpeaking;
    this.playing = new Set();
    this.freeAt = 0;
  }

  async listen(onFrame, onLost) {
    const audio = { channelCount: 1, echoCancellation: true, noiseSuppression: true };
    this.stream = await navigator.mediaDevices.getUserMedia({ audio });
    if (this.closing) return this.close();
    this.stream.getTracks()[0].onended = onLost;
    await this.context.audioWorklet.addModule(new URL("call-microphone.js", import.meta.url));
    const worklet = new AudioWorkletNode(this.context, "microphone");
    worklet.port.onmessage = (event) => onFrame(event.data);
    // Safari runs only what leads to the speaker. The worklet's output is silence.
    this.context.createMediaStreamSource(this.stream).connect(worklet).connect(this.context.destination);
    await this.context.resume();
  }

  play(bytes) {
    const samples = new Int16Array(bytes, 0, bytes.byteLength >> 1);
    if (!samples.length) return;
    const buffer = this.context.createBuffer(1, samples.length, RATE);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => {
      if (this.playing.delete(source) && !this.playing.size) this.fallSilent();
    };
    if (this.freeAt <= this.context.currentTime) this.freeAt = this.context.currentTime + CUSHION_SECONDS;
    source.start(this.freeAt);
    this.freeAt += buffer.duration;
    if (this.playing.add(source).size === 1) this.onSpeaking(true);
  }

  hush() {
    for (const source of this.playing) source.stop();
    this.playing.clear();
    this.fallSilent();
  }

  // The microphone stops at once, and what has been received is played to its end.
  close() {
    this.closing = true;
    this.stream?.getTracks().forEach((track) => track.stop());
    if (!this.playing.size) this.fallSilent();
  }

  fallSilent() {
    this.freeAt = 0;
    if (!this.closing) this.onSpeaking(false);
    else if (this.context.state !== "closed") this.context.close().catch(() => {});
  }
}
