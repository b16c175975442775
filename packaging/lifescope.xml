<?xml version="1.0" encoding="UTF-8"?>
<!--
  The types of pattern files, for file managers.

  Utah raster images also end in .rle, so our type has more than the default weight of 50. MCell's .l is left out,
  because Lex programs use it, and such a pattern is known by its first line instead.
-->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-life-rle">
    <comment>Game of Life pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.rle" weight="60"/>
    <magic>
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-macrocell">
    <comment>Game of Life pattern (macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.mc"/>
    <magic>
      <match type="string" offset="0" value="[M2]"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-plaintext">
    <comment>Game of Life pattern (plaintext)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.cells"/>
    <magic>
      <match type="string" offset="0" value="!Name:"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-lif">
    <comment>Game of Life pattern (Life 1.05 or 1.06)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <magic>
      <match type="string" offset="0" value="#Life 1.0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-mcell">
    <comment>Cellular automaton pattern (MCell)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.mcl"/>
    <magic>
      <match type="string" offset="0" value="#MCell"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-life-vaca">
    <comment>Game of Life pattern (Vaca)</comment>
    <sub-class-of type="text/plain"/>
    <icon name="lifescope"/>
    <glob pattern="*.vaca"/>
  </mime-type>
  <mime-type type="application/x-life-gzip">
    <comment>Game of Life pattern (compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="lifescope"/>
    <glob pattern="*.rle.gz"/>
    <glob pattern="*.mc.gz"/>
    <glob pattern="*.cells.gz"/>
    <glob pattern="*.lif.gz"/>
    <glob pattern="*.life.gz"/>
    <glob pattern="*.mcl.gz"/>
    <glob pattern="*.vaca.gz"/>
  </mime-type>
</mime-info>
