import { LIMITS } from '../../core/limits';

interface Claim {
  /** Stands for the call that wants a process. */
  call: AbortSignal;
  mayUseSpare: boolean;
  grant(slot: Slot): void;
}

export interface Slot {
  /** A spare slot must be given back soon, whether or not its work is done. */
  isSpare: boolean;
  release: () => void;
}

/**
 * Bounds the number of processes. Slow calls can hold every regular slot until their time is up, so there are
 * spare ones for calls that have no process yet. Those go to the latest call, so it waits for one turn at most.
 */
export class Slots {
  private readonly waiting: Claim[] = [];
  private readonly regular = new Set<Claim>();
  private readonly spare = new Set<Claim>();

  take(call: AbortSignal, mayUseSpare: boolean): Promise<Slot> {
    return new Promise((grant) => {
      this.waiting.push({ call, mayUseSpare, grant });
      this.deal();
    });
  }

  private deal(): void {
    while (this.waiting.length > 0 && this.regular.size < LIMITS.processes) this.grant(0, this.regular);
    while (this.spare.size < LIMITS.spareProcesses) {
      const served = [...this.regular, ...this.spare].map(({ call }) => call);
      const at = this.waiting.findLastIndex(({ call, mayUseSpare }) => mayUseSpare && !served.includes(call));
      if (at < 0) return;
      this.grant(at, this.spare);
    }
  }

  private grant(at: number, holders: Set<Claim>): void {
    const [claim] = this.waiting.splice(at, 1);
    holders.add(claim);
    const release = (): void => {
      holders.delete(claim);
      this.deal();
    };
    claim.grant({ isSpare: holders === this.spare, release });
  }
}
