const MIB = 1024 * 1024;

export const ATTACHMENT_LIMITS = {
  files: 5,
  total: 30 * MIB,
  /** PNG, JPEG, WebP and GIF. */
  image: 10 * MIB,
  pdf: 25 * MIB,
  text: MIB,
};

export interface Attachment {
  name: string;
  kind: 'image' | 'pdf' | 'text';
  size: number;
  /** An outsider's image on the run's issue. It stays only while it is ticked. */
  ticked?: true;
}
